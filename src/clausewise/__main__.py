from clausewise.cli.main import main

main()
