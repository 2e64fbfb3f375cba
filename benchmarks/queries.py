"""Plans and runs random queries, and compares their rows with DuckDB's for the original SQL.

It fails on any wrong rows, or if 5% of the queries are refused.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from sql_queries import PASSES, Trial, make_query, make_tables


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first query")
    parser.add_argument("--unoptimized", action="store_true", help="plan with optimize=False")
    parser.add_argument("--passes", action="store_true", help="also compare after irkit's passes")
    arguments = parser.parse_args()
    options = {"optimize": not arguments.unoptimized, "passes": PASSES * arguments.passes}
    counts, trials = Counter(), [Trial(make_tables(seed)) for seed in range(5)]
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        query, is_ordered = make_query(seed)
        outcome = trials[seed % len(trials)].outcome(query, is_ordered, **options)
        counts[outcome.partition(":")[0]] += 1
        if ":" in outcome:
            print(f"{seed}: {query}\n  {outcome:.400}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    return counts["wrong"] > 0 or counts["refused"] >= 0.05 * (counts["same"] + counts["refused"])


if __name__ == "__main__":
    sys.exit(main())
