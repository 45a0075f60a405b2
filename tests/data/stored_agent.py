"""The sample databases hold this file's checksum."""


class Nth:
    def __init__(self, n=0):
        self.n = n

    def act(self, view):
        return view.legal_actions()[self.n]
