"""Look into a transfer and steer it: parts, compatibility, marks and single steps."""
