"""What a value of mpi_memory_alloc_kinds says about one kind."""

from itertools import cycle

from .spec_tables import spec_table

KEY = "mpi_memory_alloc_kinds"
GPU_KINDS = tuple(
    f"{row['name']}:{restrictor}"
    for row in spec_table("vendors")
    for restrictor in row["restrictors"].split(",")
)
# Whatever a vendor calls its three kinds, they are in this order.
GPU_CLASSES = dict(zip(GPU_KINDS, cycle(("device", "managed", "host"))))
STANDARD_KINDS = (
    "system",
    *(f"mpi:{name}" for name in ("alloc_mem", "win_allocate", "win_allocate_shared")),
    *GPU_KINDS,
)


def vendor_of(kind: str) -> str:
    return kind.partition(":")[0]


def class_of(kind: str) -> str:
    return GPU_CLASSES.get(kind, kind.rpartition(":")[2])


def is_gpu(kind: str) -> bool:
    return vendor_of(kind) not in ("system", "mpi")


def covers(value: str, kind: str) -> bool:
    return any(element.strip(" ") in (kind, vendor_of(kind)) for element in value.split(","))


def matches_simply(value: str, kind: str) -> bool:
    """The test in the Forum's examples: split at commas, and compare without regard to case."""
    return kind in value.lower().split(",")
