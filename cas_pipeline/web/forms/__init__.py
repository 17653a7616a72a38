"""The forms of the site, by subject."""
