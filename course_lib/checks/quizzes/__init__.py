"""Questions and proof puzzles: their text, their state under the reader's clicks, and two hosts.

Only `jupyter` needs more than a panel does. A web page uses `state.begin` and `page.live`.
"""
