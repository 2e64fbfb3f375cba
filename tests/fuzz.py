"""Feeds irkit's readers with mutated samples: `python tests/fuzz.py [MORE_SAMPLES...]`.

Every input must give a result or an `irkit.Error`, within a cap on time and memory. The smallest
input for each kind of fault is kept. The same samples and seed give the same inputs.
"""

import argparse
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from itertools import accumulate, takewhile
from pathlib import Path

from fuzzing.readers import READERS

MAX_SECONDS = 10
MAX_BYTES = 4 << 30


def inputs(reader, seed, count, more=()):
    """Small samples are drawn more often, since they are quicker and no less varied."""
    generator, samples = random.Random(seed), [*reader.samples(), *more]
    weights = list(accumulate((len(sample) + 200) ** -0.5 for sample in samples))
    for _ in range(count):
        yield reader.mutate(generator, *generator.choices(samples, cum_weights=weights, k=2))


def check(reader, folder, suffix, data):
    (path := folder / f"input{suffix}").write_bytes(data)
    return reader.check(path)


class Hang(BaseException):
    """Not an `Exception`, so that nothing in irkit can catch it."""


def _give_up(*_):
    raise Hang


def _kind(fault):
    if type(fault).__module__.startswith("irkit"):
        return f"refused after loading: {fault.diagnostics[0].message:.70}"
    frames = traceback.extract_tb(fault.__traceback__)
    frame = [frames[0], *[frame for frame in frames if "irkit" in frame.filename]][-1]
    return f"{type(fault).__name__} in {Path(frame.filename).name}:{frame.lineno} {frame.name}"


def fuzz(name, cases, kept, seconds):
    deadline = time.process_time() + seconds
    outcomes, faults = Counter(), {}
    with tempfile.TemporaryDirectory() as folder:
        for suffix, data in takewhile(lambda _: time.process_time() < deadline, cases):
            signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
            try:
                outcomes[
                    "read" if check(READERS[name], Path(folder), suffix, data) else "refused"
                ] += 1
            except (Exception, Hang) as fault:
                signal.setitimer(signal.ITIMER_PROF, 0)
                outcomes["faults"] += 1
                if (kind := _kind(fault)) not in faults:
                    faults[kind] = kept / f"{name}-{len(faults)}{suffix}"
                    print(f"{faults[kind]}: {kind}", flush=True)
                elif suffix != faults[kind].suffix or len(data) >= faults[kind].stat().st_size:
                    continue
                kept.mkdir(parents=True, exist_ok=True)
                faults[kind].write_bytes(data)
    signal.setitimer(signal.ITIMER_PROF, 0)
    counts = ", ".join(f"{outcomes[word]} {word}" for word in ("read", "refused", "faults"))
    print(f"{name}: {counts}", flush=True)
    return outcomes["faults"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", type=Path, help="files, or folders of them")
    parser.add_argument("--reader", action="append", choices=READERS, help="all by default")
    parser.add_argument("--count", type=int, default=100_000, help="inputs for each reader")
    parser.add_argument("--seconds", type=float, default=180, help="at most, for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("fuzz-faults"), help="where faults go")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    warnings.simplefilter("ignore", UserWarning)  # of ops that are kept as text
    signal.signal(signal.SIGPROF, _give_up)
    files = sorted(file for path in arguments.samples for file in (path, *path.rglob("*")))
    faults = 0
    for name in arguments.reader or READERS:
        reader = READERS[name]
        more = [reader.sample_of(file) for file in files if file.suffix in reader.suffixes]
        cases = inputs(reader, arguments.seed, arguments.count, more)
        faults += fuzz(name, cases, arguments.keep, arguments.seconds)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
