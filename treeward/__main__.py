from treeward.cli import main

raise SystemExit(main())
