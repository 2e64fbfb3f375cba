"""SPIR-V as a dialect. Enumerations are in `enums` and `long_enums`."""

from irkit.dialects.spirv import enums as enums
from irkit.dialects.spirv import long_enums as long_enums
from irkit.dialects.spirv.arithmetic import *
from irkit.dialects.spirv.atomics import *
from irkit.dialects.spirv.attributes import *
from irkit.dialects.spirv.bits import *
from irkit.dialects.spirv.casts import *
from irkit.dialects.spirv.composites import *
from irkit.dialects.spirv.constants import *
from irkit.dialects.spirv.control import *
from irkit.dialects.spirv.cooperation import *
from irkit.dialects.spirv.extended import *
from irkit.dialects.spirv.functions import *
from irkit.dialects.spirv.general import *
from irkit.dialects.spirv.general_type import *
from irkit.dialects.spirv.groups import *
from irkit.dialects.spirv.images import *
from irkit.dialects.spirv.instruction import *
from irkit.dialects.spirv.logic import *
from irkit.dialects.spirv.memory import *
from irkit.dialects.spirv.modules import *
from irkit.dialects.spirv.primitives import *
from irkit.dialects.spirv.products import *
from irkit.dialects.spirv.specialization import *
from irkit.dialects.spirv.structs import *
from irkit.dialects.spirv.types import *
from irkit.dialects.spirv.variables import *
