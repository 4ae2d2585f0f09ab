"""Checks gsim's output in the working directory, then writes inputs for it there."""
import datetime as dt
from decimal import Decimal

import polars as pl
import pyarrow as pa

herd = {"id": ["a", None, "ccc"], "n": [1, -(2**53), None], "y": [None, 0.1, -2]}
ours = pa.ipc.open_stream("ours.stream").read_all()
assert ours.to_pydict() == herd
assert pa.ipc.open_file("ours.file").read_all().to_pydict() == herd
assert pl.read_ipc_stream("ours.stream").to_dict(as_series=False) == herd
assert pl.read_ipc("ours.file").to_dict(as_series=False) == herd


def write(name, batches, new=pa.ipc.new_stream, **options):
    with new(name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write(batch)


write("herd.rewritten", ours.to_batches())
write("empty.file", [ours.slice(0, 0)], pa.ipc.new_file)
pl.from_arrow(ours).clear().write_ipc("empty.polars")

texts, blobs = ["a", None, "more than twelve bytes"], [b"\1\2", None, b"\3\4"]
table = pa.table({
    "text": texts,
    "view": pa.array(texts, pa.string_view()),
    "factor": pa.array(texts).dictionary_encode(),
    "small": pa.array([1, None, 255], pa.uint8()),
    "big": pa.array([2**53 + 1, None, 3]),
    "half": pa.array([2**-24, None, -1.5], pa.float16()),
    "decimal": pa.array([Decimal("0.10"), None, Decimal("-12.34")], pa.decimal128(6, 2)),
    "flag": [True, None, False],
    "nothing": pa.nulls(3),
    "day": [dt.date(2020, 2, 29), None, dt.date(1969, 1, 1)],
    "moment": [dt.datetime(2020, 2, 29, 1, 2, 3), None, None],
    "bits": pa.array(blobs, pa.binary(2)),
    "blob": pa.array([b"", None, b"\5"], pa.large_binary()),
    "row": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.float32(), 2)),
    "ragged": pa.array([[1, None], None, []], pa.list_(pa.float64())),
})
for codec in (None, "lz4", "zstd"):
    for new in (pa.ipc.new_stream, pa.ipc.new_file):
        write(f"types.{new.__name__}.{codec}", table.to_batches(2), new, compression=codec)
    for form in ("write_ipc", "write_ipc_stream"):
        for age in ("oldest", "newest"):
            getattr(pl.from_arrow(table), form)(
                f"types.{form}.{codec}.{age}",
                compression=codec or "uncompressed",
                compat_level=getattr(pl.CompatLevel, age)(),
            )

growing = [
    pa.record_batch({"c": pa.DictionaryArray.from_arrays([n - 1, 0], list("abcd"[:n]))})
    for n in (1, 2, 3, 4, 4)
]
write("growing.replaced", growing)
write("growing.deltas", growing, emit_dictionary_deltas=True)
write("growing.file", growing, pa.ipc.new_file, emit_dictionary_deltas=True)
