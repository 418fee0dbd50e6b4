"""What a teacher can let students change. Every setting has its place in one of these tables."""

from perceptron_gui.i18n import N_

# Each is one tick in the form, and its title names all that it frees. An exercise lists the names
# that are free, so a setting that is newer than the exercise stays as the teacher had it.
PERMISSIONS = {
    N_("Hidden layers and neurons"): ("hidden",),
    N_("Hidden activation"): ("activation",),
    N_("Output activation and loss"): ("output", "loss"),
    N_("Inputs"): ("features", "columns_off"),
    N_("Standardise"): ("standardize",),
    N_("Bias"): ("bias",),
    N_("Initialisation"): ("init", "start"),
    N_("Initial scale"): ("init_scale",),
    N_("Weights set by hand"): ("weights", "biases"),
    N_("Class weights"): ("class_weight",),
    N_("Method"): ("optimizer",),
    N_("Momentum β"): ("momentum",),
    N_("z = 0 is a mistake"): ("zero_is_mistake",),
    N_("Learning rate"): ("lr",),
    N_("Learning rate decay"): ("decay", "decay_every"),
    N_("Target loss"): ("target_loss",),
    N_("Batch size"): ("batch_size",),
    N_("Shuffle"): ("shuffle",),
    N_("L1 and L2 regularisation"): ("l1", "l2"),
    N_("Dropout"): ("dropout",),
    N_("Precision"): ("dtype",),
}
WITH_TRAINING = ("epochs",)  # free where students may train, unless the epochs have a limit
ALWAYS_LOCKED = ("validation", "seed")  # they decide which points judge the work
