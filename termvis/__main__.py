from termvis.cli import main

main()
