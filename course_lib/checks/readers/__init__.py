"""Read an answer as people really give it: typed values, and figures."""
