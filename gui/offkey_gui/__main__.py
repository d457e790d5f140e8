from offkey_gui.launch import main

main()
