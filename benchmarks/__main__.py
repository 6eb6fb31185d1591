"""Time each feature beside its peer, and print Markdown tables."""

import argparse
import os
import platform
from pathlib import Path

from .inputs import Inputs
from .measure import heading
from .sections import SECTIONS


def main() -> None:
    sections = {section.__name__: section for section in SECTIONS}
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; default: all")
    parser.add_argument("--data", default=os.environ.get("PHYLOVAULT_DATA"), help="the real data")
    parser.add_argument("--work", default="build/benchmarks", help="keeps the inputs: about 50 GB")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the generated rows")
    options = parser.parse_args()
    if not options.data or set(options.sections) - sections.keys():
        parser.error("name known sections, and the real data by --data or $PHYLOVAULT_DATA")
    inputs = Inputs(Path(options.data).resolve(), Path(options.work).resolve(), options.scale)
    inputs.work.mkdir(parents=True, exist_ok=True)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in options.sections or sections:
        heading(sections[name].__doc__ or name)
        sections[name](inputs)


if __name__ == "__main__":
    main()
