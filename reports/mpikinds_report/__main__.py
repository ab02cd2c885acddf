"""The entry point of mpikinds-report."""

import gc
import sys


def main() -> int:
    try:
        from . import cli

        return cli.main()
    except Exception as error:  # Python would exit 1, which is an answer of query and of diff
        print(f"mpikinds-report: internal error: {error!r}", file=sys.stderr)
        return 2
    finally:
        gc.freeze()  # so that the exit is not slowed by a last collection


if __name__ == "__main__":
    sys.exit(main())
