from envtool.cli.main import main

main()
