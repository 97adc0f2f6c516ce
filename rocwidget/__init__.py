from .model.comparison import compare
from .model.fitting import fit
from .model.markers import roc, varoc
from .model.stepwise import step
