"""What can be proven about how a run ended."""

from dataclasses import dataclass

from simulator.analysis.causes import Cause, network_causes, overflow_cause, perceptron_causes
from simulator.analysis.separability import Verdict, separability, update_bound
from simulator.engine.perceptron_machine import PerceptronMachine
from simulator.trace.trace import Trace


@dataclass(frozen=True)
class Diagnosis:
    bound: int | None = None  # on updates, by the convergence theorem
    verdicts: tuple[Verdict, ...] = ()  # one, or under one-vs-rest one for each class
    causes: tuple[Cause, ...] = ()


def diagnose(trace: Trace) -> Diagnosis:
    machine, summary = trace.machine, trace.summary
    if summary.stop == "overflow":
        return Diagnosis(causes=(overflow_cause(trace),))
    if summary.stop == "predicted":
        return Diagnosis()
    if not isinstance(machine, PerceptronMachine):
        return Diagnosis(causes=tuple(network_causes(trace)))
    if summary.wrong == 0:
        return Diagnosis(bound=update_bound(machine))
    found = verdicts(machine)
    bound = update_bound(machine) if found[0].separable else None
    return Diagnosis(bound, tuple(found), tuple(perceptron_causes(trace, machine, found)))


def verdicts(machine: PerceptronMachine) -> list[Verdict]:
    if machine.argmax:
        return [separability(machine, None)]
    found: list[Verdict] = []
    for neuron in machine.layout.neurons:
        gave_up = any(verdict.separable is None for verdict in found)  # each try can take seconds
        found.append(Verdict(None) if gave_up else separability(machine, machine.class_of(neuron)))
    return found
