"""Update rules, line searches, schedules, and the loop that runs them. NumPy only."""

from optimizers.declaration import Optimizer
from optimizers.methods.adabelief import ADABELIEF
from optimizers.methods.adadelta import ADADELTA
from optimizers.methods.adagrad import ADAGRAD
from optimizers.methods.adam import ADAM
from optimizers.methods.adamax import ADAMAX
from optimizers.methods.adamw import ADAMW
from optimizers.methods.amsgrad import AMSGRAD
from optimizers.methods.barzilai_borwein import BARZILAI_BORWEIN
from optimizers.methods.bfgs import BFGS
from optimizers.methods.broyden import BROYDEN
from optimizers.methods.conjugate_gradient import CONJUGATE_GRADIENT
from optimizers.methods.damped_newton import DAMPED_NEWTON
from optimizers.methods.dfp import DFP
from optimizers.methods.gd import GD
from optimizers.methods.lbfgs import LBFGS
from optimizers.methods.lion import LION
from optimizers.methods.momentum import HEAVY_BALL
from optimizers.methods.nadam import NADAM
from optimizers.methods.nelder_mead import NELDER_MEAD
from optimizers.methods.nesterov import NESTEROV
from optimizers.methods.newton import NEWTON
from optimizers.methods.qhm import QHM
from optimizers.methods.radam import RADAM
from optimizers.methods.rmsprop import RMSPROP
from optimizers.methods.rprop import RPROP
from optimizers.methods.saddle_free_newton import SADDLE_FREE_NEWTON
from optimizers.methods.sam import SAM
from optimizers.methods.schedule_free import SCHEDULE_FREE
from optimizers.methods.steepest_descent import STEEPEST_DESCENT
from optimizers.methods.trust_region import TRUST_REGION

OPTIMIZERS: dict[str, Optimizer] = {
    optimizer.name: optimizer
    for optimizer in (
        GD,
        HEAVY_BALL,
        NESTEROV,
        QHM,
        SAM,
        SCHEDULE_FREE,
        ADAGRAD,
        RMSPROP,
        ADADELTA,
        RPROP,
        ADAM,
        ADAMAX,
        NADAM,
        ADAMW,
        AMSGRAD,
        RADAM,
        ADABELIEF,
        LION,
        STEEPEST_DESCENT,
        CONJUGATE_GRADIENT,
        BARZILAI_BORWEIN,
        NEWTON,
        DAMPED_NEWTON,
        SADDLE_FREE_NEWTON,
        TRUST_REGION,
        DFP,
        BFGS,
        BROYDEN,
        LBFGS,
        NELDER_MEAD,
    )
}
