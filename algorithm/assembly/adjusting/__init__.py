"""An artist's own changes to a borrowed part, which its twins and its joints follow."""
