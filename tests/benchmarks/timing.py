import statistics
import time


def once(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def medians(*works, repeats=9):
    """Milliseconds for each, after a first run. They take turns, so they share any noise."""
    times = [[once(work) for work in works] for _ in range(repeats + 1)][1:]
    return [statistics.median(column) for column in zip(*times)]


def report(label, ours, theirs):
    print(
        f"{label:46} ours {ours:8.1f} ms, theirs {theirs:8.1f} ms: {theirs / ours:6.2f}×",
        flush=True,
    )
