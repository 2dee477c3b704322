"""Update rules, line searches, schedules, and the loop that runs them. NumPy only."""

from collections.abc import Mapping
from types import MappingProxyType

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.methods.adabelief import ADABELIEF
from descent_lab.optimizers.methods.adadelta import ADADELTA
from descent_lab.optimizers.methods.adagrad import ADAGRAD
from descent_lab.optimizers.methods.adam import ADAM
from descent_lab.optimizers.methods.adamax import ADAMAX
from descent_lab.optimizers.methods.adamw import ADAMW
from descent_lab.optimizers.methods.amsgrad import AMSGRAD
from descent_lab.optimizers.methods.barzilai_borwein import BARZILAI_BORWEIN
from descent_lab.optimizers.methods.bfgs import BFGS
from descent_lab.optimizers.methods.broyden import BROYDEN
from descent_lab.optimizers.methods.conjugate_gradient import CONJUGATE_GRADIENT
from descent_lab.optimizers.methods.damped_newton import DAMPED_NEWTON
from descent_lab.optimizers.methods.dfp import DFP
from descent_lab.optimizers.methods.gd import GD
from descent_lab.optimizers.methods.lbfgs import LBFGS
from descent_lab.optimizers.methods.lion import LION
from descent_lab.optimizers.methods.momentum import HEAVY_BALL
from descent_lab.optimizers.methods.nadam import NADAM
from descent_lab.optimizers.methods.nelder_mead import NELDER_MEAD
from descent_lab.optimizers.methods.nesterov import NESTEROV
from descent_lab.optimizers.methods.newton import NEWTON
from descent_lab.optimizers.methods.qhm import QHM
from descent_lab.optimizers.methods.radam import RADAM
from descent_lab.optimizers.methods.rmsprop import RMSPROP
from descent_lab.optimizers.methods.rprop import RPROP
from descent_lab.optimizers.methods.saddle_free_newton import SADDLE_FREE_NEWTON
from descent_lab.optimizers.methods.sam import SAM
from descent_lab.optimizers.methods.schedule_free import SCHEDULE_FREE
from descent_lab.optimizers.methods.steepest_descent import STEEPEST_DESCENT
from descent_lab.optimizers.methods.trust_region import TRUST_REGION

OPTIMIZERS: Mapping[str, Optimizer] = MappingProxyType(
    {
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
)
