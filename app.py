"""Start the web app: `python app.py [--host H] [--port P] [--root-path /path]`."""

import sys

from lawbench_core.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "serve")
    main()
