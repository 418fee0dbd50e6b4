"""The maths of an exported script, written out layer by layer as a textbook would.

Operations come in the order that `core` does them, so that round-off is the same too.
"""

from collections.abc import Mapping

from perceptron_gui.core import optimizers
from perceptron_gui.core.activations import LEAK
from perceptron_gui.core.fast import LONG_ARRAY
from perceptron_gui.core.features import usable
from perceptron_gui.core.network import Network
from perceptron_gui.core.problem import Problem

_FEATURES = {
    "x1": "x[:, 0]",
    "x2": "x[:, 1]",
    "x1^2": "x[:, 0] ** 2",
    "x2^2": "x[:, 1] ** 2",
    "x1*x2": "x[:, 0] * x[:, 1]",
    "sin(x1)": "np.sin(x[:, 0])",
    "sin(x2)": "np.sin(x[:, 1])",
    "1": "np.ones(len(x))",
}

# f(z) and f′(z).
_ACTIVATIONS = {
    "step": ("np.where({z} >= 0, 1.0, 0.0)", "0.0"),
    "sigmoid": ("1 / (1 + np.exp(-{z}))", "({a} * (1 - {a}))"),
    "tanh": ("np.tanh({z})", "(1 - {a} * {a})"),
    "relu": ("np.maximum({z}, 0)", "({z} > 0)"),
    "leaky-relu": (f"np.maximum({{z}}, {LEAK} * {{z}})", f"np.where({{z}} > 0, 1, {LEAK})"),
    "identity": ("{z}", "1.0"),
    "softmax": ("softmax({z})", ""),
}

_SOFTMAX = """\
def softmax(z):
    powers = np.exp(z - z.max(axis=1, keepdims=True))  # the shift prevents overflow
    return powers / powers.sum(axis=1, keepdims=True)"""

_LONG_TANH = f"""\
def tanh(z):
    if z.size < {LONG_ARRAY}:
        return np.tanh(z)
    e = np.expm1(np.minimum(2 * z, 40))  # the same, but faster on long arrays
    return e / (e + 2)"""

_BETA1, _BETA2 = optimizers.ADAM_BETA1, optimizers.ADAM_BETA2
_MEMORY, _EPSILON = optimizers.RMSPROP_MEMORY, optimizers.EPSILON
_UPDATES = {
    "sgd": ["p -= rate * g"],
    "momentum": [f"v[k] = {optimizers.MOMENTUM} * v[k] + g", "p -= rate * v[k]"],
    "rmsprop": [
        f"s[k] = {_MEMORY} * s[k] + (1 - {_MEMORY}) * g * g",
        f"p -= rate * g / (np.sqrt(s[k]) + {_EPSILON})",
    ],
    "adam": [
        f"m[k] = {_BETA1} * m[k] + (1 - {_BETA1}) * g",
        f"v[k] = {_BETA2} * v[k] + (1 - {_BETA2}) * g * g",
        f"m_hat, v_hat = m[k] / (1 - {_BETA1}**step), v[k] / (1 - {_BETA2}**step)",
        f"p -= rate * m_hat / (np.sqrt(v_hat) + {_EPSILON})",
    ],
}


def block(head: str, *body: str) -> str:
    """`head`, with the lines of `body` indented under it. Empty parts are left out."""
    return "\n    ".join([head, *(line for part in body for line in part.splitlines())])


def layer_marks(network: Network) -> list[str]:
    """What follows W, b, z and a in each layer's names: its number, unless it is alone."""
    count = len(network.layers)
    return [str(k + 1) for k in range(count)] if count > 1 else [""]


def prepare_code(problem: Problem) -> str:
    settings, network, columns = problem.settings, problem.network, len(problem.dataset.columns)
    features = usable(settings.features, columns)
    inputs = "x"
    if features != ["x1", "x2"][:columns]:
        parts = [_FEATURES[name] for name in features] + ["x[:, 2:]"] * (columns > 2)
        inputs = f"np.column_stack([{', '.join(parts)}])"
    if network.sizes[-1] > 1:
        targets = f"np.eye({network.sizes[-1]})[classes[:, 0].astype(int)]"
    else:
        targets = "2 * classes - 1" if network.output.low else "classes"
    return block(
        "def prepare(points, mean, std):" if settings.standardize else "def prepare(points):",
        '"""The inputs X and the targets y, a row a point."""',
        "x, classes = points[:, :-1].copy(), points[:, -1:]",
        f"return ({inputs} - mean) / std, {targets}"
        if settings.standardize
        else f"return {inputs}, {targets}",
    )


def forward_code(network: Network, points: int) -> str:
    marks, lines, source = layer_marks(network), [], "X"
    for k, name in zip(marks, network.activations, strict=True):
        lines.append(f"z{k} = {source} @ W{k}" + f" + b{k}" * network.bias)
        lines.append(f"a{k} = {_ACTIVATIONS[name][0].format(z=f'z{k}')}  # {name}")
        source = f"a{k}"
    forward = block("def forward(X):", *lines, f"return {_pass(network)}")
    if "np.tanh" in forward and points * max(network.sizes[1:]) >= LONG_ARRAY:
        forward = f"{_LONG_TANH}\n\n\n{forward.replace('np.tanh', 'tanh')}"
    return f"{_SOFTMAX}\n\n\n{forward}" if "softmax" in network.activations else forward


def _pass(network: Network) -> str:
    return ", ".join(f"z{k}, a{k}" for k in layer_marks(network))


def _outputs(network: Network) -> str:
    return "z, a = forward(X)" + "[-2:]" * (len(network.layers) > 1)


def loss_code(problem: Problem) -> str:
    if problem.loss_name == "squared-error":
        lines = ['"""Squared error."""', "return np.mean((a - y) ** 2 / 2)"]
    elif problem.network.sizes[-1] == 1:
        lines = [
            '"""Cross-entropy: -log of the probability of the true class, computed from z."""',
            "return np.mean(np.logaddexp(0, (1 - 2 * y) * z))",
        ]
    else:
        lines = [
            '"""Cross-entropy: -log of the probability of the true class, computed from z."""',
            "z = z - z.max(axis=1, keepdims=True)",
            "return np.mean(np.log(np.exp(z).sum(axis=1)) - (y * z).sum(axis=1))",
        ]
    return block("def loss(X, y):", lines[0], _outputs(problem.network), *lines[1:])


def accuracy_code(network: Network) -> str:
    right = f"(z >= {network.output.threshold:g}) == (y == 1)"
    if network.sizes[-1] > 1:
        right = "z.argmax(axis=1) == y.argmax(axis=1)"
    return block("def accuracy(X, y):", _outputs(network), f"return np.mean({right})")


def gradients_code(problem: Problem, penalties: Mapping[str, str]) -> str:
    """`penalties` names the variable of "l1" and of "l2", where the run uses them."""
    network = problem.network
    marks = layer_marks(network)
    slopes = [
        _ACTIVATIONS[name][1].format(z=f"z{k}", a=f"a{k}")
        for k, name in zip(marks, network.activations, strict=True)
    ]
    last = marks[-1]
    error = f"a{last} - y"
    if problem.loss_name == "squared-error":
        error = f"({error}) * {slopes[-1]}"
    lines = [f"{_pass(network)} = forward(X)", f"delta{last} = {error}  # d loss / d z{last}"]
    for i in range(len(marks) - 1, 0, -1):
        lines.append(f"delta{i} = (delta{i + 1} @ W{i + 1}.T) * {slopes[i - 1]}")
    sums = "n, ones = len(X), np.ones(len(X))  # ones @ delta sums over the points"
    lines.append(sums if network.bias else "n = len(X)")
    terms = {"l1": "{} * np.sign(W{})", "l2": "{} * W{}"}
    entries = []
    for k, source in zip(marks, ["X", *(f"a{k}" for k in marks)], strict=False):
        penalty = " + ".join(terms[name].format(value, k) for name, value in penalties.items())
        penalty = f"({penalty})" if len(penalties) > 1 else penalty
        entries.append(f"{source}.T @ delta{k} / n{f' + {penalty}' if penalty else ''},  # W{k}")
        if network.bias:
            entries.append(f"ones @ delta{k} / n,  # b{k}")
    return block(
        "def gradients(X, y):",
        '"""Backpropagation: the gradient of each parameter."""',
        *lines,
        block("return [", *entries),
        "]",
    )


def update_code(problem: Problem) -> str:
    name = problem.settings.optimizer
    if problem.settings.perceptron_rule:
        return block(
            "def update(X, y, rate):",
            '"""The perceptron rule, for one point. Returns 1 if the point was a mistake."""',
            "error = (y - forward(X)[1]).item()",
            "W[:, 0] += rate * error * X[0]",
            "b[0] += rate * error" * problem.network.bias,
            "return int(error != 0)",
        )
    pairs = "zip(parameters, gradients(X, y))"
    return block(
        "def update(X, y, rate, step):" if name == "adam" else "def update(X, y, rate):",
        block(
            f"for k, (p, g) in enumerate({pairs}):"
            if problem.optimizer.moments
            else f"for p, g in {pairs}:",
            *_UPDATES[name],
        ),
    )
