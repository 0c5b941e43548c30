from .errors import InputError as InputError
from .errors import MeasureError as MeasureError
from .errors import Undefined as Undefined
