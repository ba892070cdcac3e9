"""The course's colours."""

# Okabe and Ito's palette, which suits colour-blind readers.
EXACT = "black"  # the true answer
DRAWS = "#0072B2"  # draws, estimates, accepted points
WRONG = "#D55E00"  # rejected points, broken methods, failed checks
PROPOSAL = "#E69F00"  # proposals and envelopes
GREY = "#999999"  # warmup and other background
CHAINS = [DRAWS, PROPOSAL, "#009E73", "#CC79A7", "#56B4E9", WRONG, "#7B3294", "#8C6D31"]


def colour(chain: int) -> str:
    return CHAINS[chain % len(CHAINS)]
