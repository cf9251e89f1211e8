"""A session on the user's cluster, with Spark's failures said in a line."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from costlib.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_NO_EXTRA = "--spark needs PySpark and Java 17 or later. In Costlib's folder, run: pip install '.[spark]'"
_NO_PYTHON = "Every executor needs this version of Costlib, in the Python that PYSPARK_PYTHON names."


@contextmanager
def connected(master: str) -> Iterator["SparkSession"]:
    """Every other setting comes from Spark's own configuration."""
    if not find_spec("pyspark"):
        raise InputError(_NO_EXTRA)
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    # PySpark warns of pandas 3, and no pandas frame is used here.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.master(master).appName("Costlib import")
    try:
        with builder.getOrCreate() as spark:
            yield spark
    except (PySparkException, Py4JError) as error:
        raise InputError(f"Spark at {master} failed, so nothing was stored. {_cause(str(error))}") from error


def _cause(trace: str) -> str:
    if "JAVA_GATEWAY_EXITED" in trace:
        return "Java did not start. Spark needs Java 17 or later, and a master such as spark://host:7077."
    if re.search(r"Cannot run program|No module named", trace):
        return _NO_PYTHON
    causes = re.findall(r"(?:Error|Exception): (\S.*)", trace)
    return str(causes[-1]) if causes else trace.strip().partition("\n")[0]
