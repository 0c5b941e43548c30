from metafeatures.selection.targets import Targets as Targets
