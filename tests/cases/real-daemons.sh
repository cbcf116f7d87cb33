# shellcheck shell=sh
# all-modes: gcc-O2-plain-run

# Each starts as root, in a directory that only root can write, and serves as nobody.
[ "$(id -u)" -eq 0 ] || skip 'needs root'
PATH=$PATH:/usr/sbin
need python3 memcached nginx
chmod 755 . ..
# They leave the test's process group, so nothing else would end them after a failure.
trap 'report && query processes ended=running pid | xargs -r kill -KILL' EXIT

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')

# ask TIMES REQUEST: prints the first line of the last answer.
ask() {
    python3 - "$port" "$@" <<'END'
import socket, sys, time
port, times, request = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3].encode()
while times:
    try:
        with socket.create_connection(("127.0.0.1", port)) as server:
            server.sendall(request + b"\r\n\r\n")
            answer = server.makefile("rb").readline()
        times -= 1
    except ConnectionRefusedError:
        time.sleep(0.05)
print(answer.decode().strip())
END
}

# stop SIGNAL PID
stop() {
    kill -"$1" "$2"
    until report && [ "$(query processes ended=running :count)" = 0 ]; do sleep 0.1; done
    # libssl passes on the addresses of some of its imports, whoever runs it.
    assert_equal 'notes of a loss' \
        "$(query notes code | grep -v libcalls-lost | grep 'growth\|missing\|lost\|trunc')" ''
}

assert_status 0 cprof-run --libcalls memcached -d -u nobody -l 127.0.0.1 -p "$port" -t 2
assert_empty stderr
assert_equal answer "$(ask 50 'get key')" END
report
stop TERM "$(query processes ended=running pid)"
assert_equal processes "$(query processes :count)" 2
assert_equal connections "$(figure getpeername calls)" 50

rm cprof.out*
cat >nginx.conf <<END
user nobody $(id -gn nobody);
worker_processes 2;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server { listen 127.0.0.1:$port; return 200 served; }
}
END
assert_status 0 cprof-run --count nginx -p "$PWD" -e errors -c nginx.conf
assert_empty stderr
assert_equal answer "$(ask 50 'GET / HTTP/1.0')" 'HTTP/1.1 200 OK'
stop QUIT "$(cat nginx.pid)"
assert_equal processes "$(query processes :count)" 4
assert_equal requests "$(figure ngx_http_process_request calls)" 50
