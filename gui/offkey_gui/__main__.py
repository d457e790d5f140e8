from offkey.cli.launch import main

main()
