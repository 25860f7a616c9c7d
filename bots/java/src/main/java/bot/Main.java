package bot;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.util.concurrent.TimeUnit;

/** Starts the server. The decisions are made in {@link Strategy}. */
public final class Main {
  private static final String UNIX_PREFIX = "unix:";

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    String address = System.getenv().getOrDefault("ARENA_LISTEN", "");
    if (address.isEmpty()) {
      fail(
          "ARENA_LISTEN is not set. The arena starts this bot for you; "
              + "to run it yourself, set ARENA_LISTEN=127.0.0.1:50051.");
    }
    // Netty otherwise unpacks a native library, and warns that a sandbox has no network card.
    System.setProperty("io.grpc.netty.shaded.io.netty.transport.noNative", "true");
    System.setProperty("io.grpc.netty.shaded.io.netty.machineId", "00:00:00:00:00:01");
    WarmUp.run();
    try {
      start(address).awaitTermination();
    } catch (IOException | IllegalArgumentException error) {
      Throwable cause = error.getCause() == null ? error : error.getCause();
      fail("cannot listen on " + address + ": " + cause.getMessage());
    }
  }

  private static Server start(String address) throws IOException {
    EventLoopGroup threads = new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory());
    // The JVM exits 300 ms later if a thread is still waiting on a socket.
    Runnable stop = () -> threads.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    return builderFor(address)
        .bossEventLoopGroup(threads)
        .workerEventLoopGroup(threads)
        .directExecutor() // Saves two thread switches a move.
        .addService(new Bot())
        .build()
        .start();
  }

  private static NettyServerBuilder builderFor(String address) {
    if (address.startsWith(UNIX_PREFIX)) {
      var socket = UnixDomainSocketAddress.of(address.substring(UNIX_PREFIX.length()));
      return NettyServerBuilder.forAddress(socket)
          .channelType(NioServerDomainSocketChannel.class)
          .withChildOption(ChannelOption.SO_KEEPALIVE, null); // A default that only TCP knows.
    }
    URI tcp = URI.create("tcp://" + address);
    return NettyServerBuilder.forAddress(new InetSocketAddress(tcp.getHost(), tcp.getPort()))
        .channelType(NioServerSocketChannel.class);
  }

  private static void fail(String reason) {
    System.err.println(reason);
    System.exit(1);
  }
}
