"""Judge a run, and explain a failure as far as the evidence goes."""
