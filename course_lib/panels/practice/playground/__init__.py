"""The playground: one chain, seen moving over a target in the plane."""
