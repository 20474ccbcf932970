"""Make nbval run each chapter in an empty folder, and not among the notebooks."""

from tempfile import TemporaryDirectory

import nbval.plugin


class KernelInEmptyFolder(nbval.plugin.RunningKernel):
    def __init__(self, kernel_name, cwd, **options):
        self.folder = TemporaryDirectory()
        super().__init__(kernel_name, self.folder.name, **options)

    def stop(self):
        super().stop()
        self.folder.cleanup()


nbval.plugin.RunningKernel = KernelInEmptyFolder
