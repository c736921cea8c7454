"""A foraging estimator: it suspects those who never lift. It drives the compiled search.

adhoclab run foraging --set learner.estimator=examples.estimator:Idlers
"""

import adhoclab


class Idlers(adhoclab.Estimator):
    def start(self, view):
        self.suspicion = self.prior().adversary

    def observe(self, transition):
        self.suspicion[transition.after.state.lifted >= 0] = 0  # an adversary cannot lift
        self.suspicion /= self.suspicion.sum() or 1

    def belief(self):
        return self.prior()._replace(adversary=self.suspicion)
