"""The exercises of each chapter: their titles, hints and judges."""
