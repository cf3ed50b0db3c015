"""Runs envtool, and signals it in the middle of a step. Usage: interrupt.py SIGNAL STEP COUNT ARGUMENT...

The signal comes at the COUNTth change to a file, new process or connection after the title STEP has been shown.
"""

import os
import sys

from envtool.cli.display import Display
from envtool.cli.main import main

EVENTS = ("os.mkdir", "os.rename", "os.remove", "os.link", "os.chmod", "socket.connect", "subprocess.Popen")
number, title, left = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
has_begun, show = not title, Display.note


def note(self, text):
    global has_begun
    has_begun = has_begun or text.startswith(title)
    show(self, text)


def count(event, arguments):
    global left
    if has_begun and (event in EVENTS or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), number)


Display.note = note
sys.dont_write_bytecode = True
del sys.argv[1:4]
sys.addaudithook(count)
main()
