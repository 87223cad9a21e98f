package sluice.app.cluster;

import picocli.CommandLine.Command;

@Command(
        name = "cluster",
        description = "Makes a cluster's certificates, shows its state, and takes nodes out for maintenance.",
        subcommands = {
            InitCommand.class,
            RotateCommand.class,
            StatusCommand.class,
            OrderCommand.Cordon.class,
            OrderCommand.Drain.class,
            OrderCommand.Resume.class
        })
public final class ClusterCommand {}
