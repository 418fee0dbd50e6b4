"""Files of data that are not read, known by their first bytes, and how to make a CSV of each."""

import re

from perceptron_gui.errors import UserError
from perceptron_gui.i18n import _

_SAVE = "numpy.savetxt('table.csv', numpy.column_stack([X, y]), delimiter=',')"
_PANDAS = "pandas.read_{}(FILE).to_csv('table.csv', index=False)"
_FORMATS = {
    "NumPy .npy": (rb"\x93NUMPY", "numpy.savetxt('table.csv', numpy.load(FILE), delimiter=',')"),
    "MATLAB .mat": (
        rb"MATLAB \d|# Created by Octave",
        "load(FILE); csvwrite('table.csv', [X y])",
    ),
    "LIBSVM": (
        rb"[-+]?[\d.]+( +\d+:[-+.\deE]+)+ *\r?\n[-+]?[\d.]+ +\d+:",
        f"X, y = sklearn.datasets.load_svmlight_file(FILE); X = X.toarray(); {_SAVE}",
    ),
    "JSON": (rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[', _PANDAS.format("json")),
    "Parquet": (rb"PAR1\x15", _PANDAS.format("parquet")),
    "gzip": (rb"\x1f\x8b\x08", "gunzip FILE"),
}
_NPZ = rb"PK\x03\x04.{26}[^\x00]{1,200}?\.npy"
_LOOKED_AT = 100_000


def refuse_foreign(data: bytes) -> None:
    if re.match(_NPZ, data[:_LOOKED_AT], re.DOTALL):
        message = _(
            "This is a NumPy .npz file, which is read only as pictures, and only with that ending. "
            "For a table, make a CSV file of it, for example with: {recipe}"
        )
        raise UserError(message.format(recipe=f"X, y = numpy.load(FILE).values(); {_SAVE}"))
    for name, (start, recipe) in _FORMATS.items():
        if re.match(start, data[:_LOOKED_AT], re.DOTALL):
            message = _(
                "This is a {format} file, and that format is not read. "
                "Make a CSV file of it, with a row for each point, for example with: {recipe}"
            )
            raise UserError(message.format(format=name, recipe=recipe))
