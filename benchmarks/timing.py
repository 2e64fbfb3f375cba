"""How every benchmark here takes and shows its times."""

import gc
import statistics
import time


def seconds(work, *arguments):
    """Wall time of one call. Garbage from earlier calls is collected first, off the clock."""
    gc.collect()
    start = time.perf_counter()
    result = work(*arguments)
    elapsed = time.perf_counter() - start
    del result
    return elapsed


def side_by_side(contenders, inputs):
    """Each contender's median time. They take turns, so that a busy spell hits them alike.

    The first input only warms them up; each later one is new to both.
    """
    times = [[seconds(work, *each) for work in contenders] for each in inputs][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def table(header, rows):
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
