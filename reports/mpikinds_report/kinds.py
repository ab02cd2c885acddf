"""What a value of mpi_memory_alloc_kinds says about one kind."""

KEY = "mpi_memory_alloc_kinds"
STANDARD_KINDS = (
    "system",
    *(f"mpi:{name}" for name in ("alloc_mem", "win_allocate", "win_allocate_shared")),
    *(f"{vendor}:{name}" for vendor in ("cuda", "rocm") for name in ("device", "managed", "host")),
)


def vendor_of(kind: str) -> str:
    return kind.partition(":")[0]


def is_gpu(kind: str) -> bool:
    return vendor_of(kind) not in ("system", "mpi")


def covers(value: str, kind: str) -> bool:
    return any(element.strip(" ") in (kind, vendor_of(kind)) for element in value.split(","))


def matches_simply(value: str, kind: str) -> bool:
    """The test in the Forum's examples: split at commas, and compare without regard to case."""
    return kind in value.lower().split(",")
