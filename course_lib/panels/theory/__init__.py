"""The panels of chapter 11.1."""
