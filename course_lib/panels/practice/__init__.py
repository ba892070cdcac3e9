"""The panels of chapter U18."""
