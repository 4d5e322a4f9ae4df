"""Adding and removing ornaments (section 3)."""
