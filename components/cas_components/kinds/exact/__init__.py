"""The kind `exact`: an exact wording."""
