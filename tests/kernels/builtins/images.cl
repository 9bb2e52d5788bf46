// Reading, writing and querying images. Each work-item fills its own row of `out`.

#define ROW global int4 *row = (global int4 *)out + 32 * get_global_linear_id()
#define PUT(value) (*row++ = as_int4(value))

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

kernel void images(global int *out, read_only image2d_t floats, read_only image2d_t bytes, read_only image3d_t volume,
                   read_only image2d_array_t layers, read_only image1d_t line, read_only image1d_array_t lines,
                   write_only image2d_t written, write_only image2d_t clamped, sampler_t given) {
  ROW;
  int2 at = (int2)(get_global_id(0), get_global_id(1)), inside = at % 4;
  float2 place = convert_float2(at) / 4 - 0.625f;
  PUT(read_imagef(floats, edge, at - 2)), PUT(read_imagef(floats, border, at - 2));
  PUT(read_imagef(floats, tiled, place)), PUT(read_imagef(floats, mirror, place));
  PUT(read_imagef(floats, given, place)), PUT(read_imagef(floats, inside));
  PUT(read_imageui(bytes, edge, at)), PUT(read_imageui(bytes, inside));
  PUT(read_imagei(volume, edge, (int4)(at, 1, 0))), PUT(read_imagei(layers, (int4)(inside, 1, 0)));
  PUT(read_imagei(line, edge, at.x)), PUT(read_imagei(lines, edge, at));
  PUT((int4)(get_image_dim(floats), get_image_dim(layers))), PUT(get_image_dim(volume));
  PUT((int4)(get_image_width(line), get_image_height(layers), get_image_depth(volume), get_image_width(written)));
  PUT((int4)((int)get_image_array_size(layers), (int)get_image_array_size(lines), get_image_channel_order(bytes),
             get_image_channel_data_type(bytes)));
  write_imagef(written, at, read_imagef(floats, inside) * 2);
  write_imageui(clamped, at, (uint4)(at.x, at.y, 200, 255));
}
