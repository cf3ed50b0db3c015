mkdir -p "$tree/opp/built-in/op_impl/ai_core/tbe/kernel" "$payload/kernel"
cp -r "$payload/kernel" "$tree/opp/built-in/op_impl/ai_core/tbe/"
[ "$layout" != old ] || echo "opp_kernel_running_version=[7.6.0.1.220:$version]" >>"$tree/version.cfg"
