from personindex_site.commands import main

raise SystemExit(main())
