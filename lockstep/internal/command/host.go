package command

const hostHelp = `Host a session, with no window and no seat, and print an invite for it.
Type "help" for the console's commands.

Examples:

  host                                      the default game, on port 7777
  host --game ants.sql --wait 2             your own game; start when two have joined
  host --game ants.sql --state ants         keep it in a folder; the same command goes on after any stop
  host --game ants.sql --reload --debug     follow each save of the file; show its prints, and try its assertions
  host --succession                         when this host quits or is lost, a player takes over
  host --key host.key --record night.tick   an invite that outlives a restart, and a recording
  host --key host.key --resume night.tick   go on from there
  host --game ants.sql --agones             one server of a fleet on Agones
  host --wait 0 --speed 64 --ticks 6000     run alone, and print the last hash

` + ExitStatusHelp

// Host is the host command.
func Host() Command {
	var flags struct {
		PeerFlags
		HostFlags
		metricsFlags
		agonesFlags
		CommonFlags
	}
	usage := Usage{Name: "host", Summary: "Host a session, with no window.", Help: hostHelp, BeforeGame: "--game"}
	return Command{Usage: usage, Flags: &flags, Work: func(in *Invocation) error {
		agent, err := flags.newAgent(in, valueOr(flags.PublicAddr, ""))
		if err != nil {
			return err
		}
		opts, err := flags.Options()
		if err != nil {
			return err
		}
		opts.Spectate = true
		peer, err := in.HostingPeer(flags.PeerFlags, flags.HostFlags, opts)
		if err != nil {
			return err
		}
		pages, err := flags.openMetrics()
		if err != nil {
			return err
		}
		if pages != nil {
			defer pages.Close()
			peer.metricsAddr = pages.Addr()
			peer.beside = append(peer.beside, pages.ServeHost)
		}
		if agent != nil {
			return peer.runInFleet(agent)
		}
		return peer.RunInTerminal()
	}}
}
