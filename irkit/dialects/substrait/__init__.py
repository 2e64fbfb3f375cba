"""Substrait query plans. The syntax is a superset of substrait-mlir's."""

from irkit.dialects.substrait.aggregate import *
from irkit.dialects.substrait.base import *
from irkit.dialects.substrait.expressions import *
from irkit.dialects.substrait.functions import *
from irkit.dialects.substrait.joins import *
from irkit.dialects.substrait.parts import *
from irkit.dialects.substrait.plan import *
from irkit.dialects.substrait.reads import *
from irkit.dialects.substrait.references import *
from irkit.dialects.substrait.relations import *
from irkit.dialects.substrait.sets import *
from irkit.dialects.substrait.subqueries import *
