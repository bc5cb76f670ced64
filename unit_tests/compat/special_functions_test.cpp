// The special functions inside kernels, against mpmath at 60 digits and against the C library.
#include <Kokkos_MathematicalSpecialFunctions.hpp>

#include <cmath>
#include <complex>
#include <vector>

#include "support/spaces.hpp"
#include "support/views.hpp"

namespace {

namespace E = Kokkos::Experimental;
using Complex = Kokkos::complex<double>;

enum Column { Z, J0, J1, Y0, Y1, I0, I1, K0, K1, H10, H11, H20, H21, ERF, ERFCX, EXPINT, COLUMNS };

/// A row for each argument, of which expint1 takes the real part.
template <class Space>
Kokkos::View<Complex**, Kokkos::LayoutRight, Kokkos::HostSpace> tabulate(const std::vector<Complex>& arguments) {
  const auto given = heddle::test::view_of<Space>(arguments);
  const Kokkos::View<Complex**, Kokkos::LayoutRight, Space> table("table", arguments.size(), COLUMNS);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, arguments.size()), KOKKOS_LAMBDA(int i) {
        const Complex z = given(i);
        // clang-format off
        const Complex row[] = {z,
            E::cyl_bessel_j0(z), E::cyl_bessel_j1(z), E::cyl_bessel_y0(z), E::cyl_bessel_y1(z),
            E::cyl_bessel_i0(z), E::cyl_bessel_i1(z), E::cyl_bessel_k0(z), E::cyl_bessel_k1(z, 25, 70),
            E::cyl_bessel_h10(z), E::cyl_bessel_h11(z), E::cyl_bessel_h20(z), E::cyl_bessel_h21(z),
            E::erf(z), E::erfcx(z), E::expint1(z.real())};
        // clang-format on
        for (int column = 0; column < COLUMNS; ++column) table(i, column) = row[column];
      });
  return heddle::test::on_host(table);
}

// Each method and each quadrant has a row.
// clang-format off
constexpr Complex known[][EXPINT] = {
    {{0.0001, 0.0002}, {1.0000000075, -1.00000000375e-08}, {5.000000068750001e-05, 0.000100000000125},
     {-5.424989125831072, 0.7048328306014681}, {-1273.239902383392, 2546.478550382066},
     {0.9999999924999999, 9.9999999625e-09}, {4.999999931250001e-05, 9.999999987500001e-05},
     {8.521552871077384, -1.107148614274946}, {1999.999438207488, -4000.000846797856},
     {0.2951671768985319, -5.424989135831072}, {-2546.478500382065, -1273.239802383392},
     {1.704832838101468, 5.424989115831072}, {2546.478600382066, 1273.240002383392},
     {0.0001128379208469416, 0.0002256758341713553}, {0.9998871320915649, -0.0002256358319157968}},
    {{-0.5, -0.75}, {1.070646177500125, -0.1947335159899362}, {-0.2952102117795444, -0.3646781033967285},
     {-0.4599585346096347, -1.317928726537244}, {0.04750276815906877, -0.02017082349331065},
     {0.9148274060428002, 0.1800909890946812}, {-0.205409866543337, -0.3822856894133987},
     {-0.2763703599235653, 2.190862590366346}, {-1.326116715116823, 1.646508338876723},
     {2.388574904037369, -0.6546920505995708}, {-0.2750393882862338, -0.3171753352376598},
     {-0.247282549037119, 0.2652250186196985}, {-0.3153810352728551, -0.4121808715557973},
     {-0.8355922696635633, -0.7217067126348818}, {0.6227067139150189, 1.301745842159141}},
    {{0.125, 1.5}, {1.638979026062418, -0.1224622279348941}, {0.1237784329824881, 0.97576321134428},
     {-0.01167627827284959, 1.617042761227739}, {-1.007212783974222, 0.2970766563287753},
     {0.5129211933646954, 0.06987340108970935}, {0.01750894667124481, 0.5610899530407337},
     {-0.4990541196585612, -0.7248442940885592}, {-0.752449522729686, -0.6176138745282634},
     {0.02193626483467891, -0.1341385062077437}, {-0.1732982233462872, -0.03144957262994232},
     {3.256021787290157, -0.1107859496620446}, {0.4208550893112635, 1.982975995318502},
     {1.300428309145807, 4.338663426402822}, {0.1402026088632504, -0.4439949596369099}},
    {{-3, 0}, {-0.2600519549019334, 0}, {-0.3390589585259365, 0}, {0.3768500100127904, -0.5201039098038669},
     {-0.3246744247918, -0.678117917051873}, {4.880792585865025, 0}, {-3.953370217402609, 0},
     {0.03473950438627925, -15.33346213144909}, {-0.04015643112819418, -12.41987883191272},
     {0.2600519549019334, 0.3768500100127904}, {0.3390589585259365, -0.3246744247918},
     {-0.7801558647058003, -0.3768500100127904}, {-1.017176875577809, 0.3246744247918}, {-0.9999779095030014, 0},
     {16205.98885399959, 0}},
    {{11, -7}, {-59.01936837867383, -106.502636355109}, {-106.2983800116679, 54.30926404480467},
     {-106.5027322200266, 59.01919235481969}, {54.30944069968215, 106.298276568469},
     {6068.36400875017, -2767.94906560699}, {5811.222283637207, -2806.922553086087},
     {3.12995250292428e-06, 4.824994666632831e-06}, {3.133858304662349e-06, 5.042091815130076e-06},
     {-118.0385607334935, -213.0053685751357}, {-212.5966565801369, 108.6187047444868},
     {-0.0001760238541369982, 9.586491764948524e-05}, {-0.0001034431988068733, -0.0001766548774791695},
     {1, 1.362402205310197e-33}, {0.03652174756133039, 0.0231054831523925}},
    {{-2.5, 19.5}, {-20275198.99364777, 17293595.93044489}, {-16784276.26408571, -19814508.49950492},
     {-17293595.93044489, -20275198.99364777}, {19814508.49950492, -16784276.26408571},
     {1.100762672124133, 0.08345987129638532}, {-1.085211045172995, -0.0583814505435476},
     {0.2669149179224093, -3.435452850326623}, {0.1792463689314754, -3.432185024250238},
     {-3.323623808979155e-10, 5.088361853769336e-10}, {5.225699255865052e-10, 3.390404196633925e-10},
     {-40550397.98729553, 34587191.86088978}, {-33568552.52817141, -39629016.99900985},
     {-1.31915826965192e+159, -7.664211475586532e+160}, {-0.003663294668925529, -0.02849949216700463}},
    {{-24, -5}, {-2.95774814821565, 11.59779410025924}, {11.61206904080377, 2.713096577116178},
     {11.59681986827713, 2.958224763246711}, {2.712637256066563, -11.61305697975699},
     {392134777.3603359, -2109065867.137822}, {-393187081.8271525, 2064871297.70264},
     {6625825834.137169, 1231927735.7723}, {6486984499.471038, 1235233647.754591},
     {-5.915972911462361, 23.19461396853637}, {23.22512602056076, 5.425733833182742},
     {0.0004766150310611531, 0.0009742319821040293}, {-0.0009879389532242869, 0.0004593210496142937},
     {-1, -1.433286023496556e-65}, {1.288889494099249e+239, 3.740467321853108e+239}},
};
// clang-format on

HEDDLE_SPACE_SUITE(SpecialFunctions);

HEDDLE_TEST(SpecialFunctions, AgreeWithKnownValues) {
  std::vector<Complex> arguments;
  for (const auto& row : known) arguments.push_back(row[Z]);
  const auto table = tabulate<TypeParam>(arguments);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (int column = J0; column < EXPINT; ++column) {
      EXPECT_LE(abs(table(i, column) - known[i][column]), 4e-15 * abs(known[i][column]))
          << "column " << column << " at " << arguments[i];
    }
  }
}

HEDDLE_TEST(SpecialFunctions, TheExponentialIntegralAgreesWithKnownValues) {
  const std::vector<Complex> pairs = {{1e-9, 20.14605017304488},  {0.5, 0.5597735947761608},
                                      {1, 0.2193839343955203},    {1.125, 0.1786027274370282},
                                      {7, 0.0001154817316103382}, {600, 4.409989794509838e-264}};
  const auto table = tabulate<TypeParam>(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) EXPECT_NEAR(table(i, EXPINT).real() / pairs[i].imag(), 1, 2e-15) << i;
}

HEDDLE_TEST(SpecialFunctions, AgreeWithTheCLibraryOnTheRealAxis) {
  std::vector<Complex> arguments;
  for (int i = 1; i <= 50; ++i) arguments.emplace_back(i / 2.0);
  const auto table = tabulate<TypeParam>(arguments);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const double x = arguments[i].real(), expected[] = {x, ::j0(x), ::j1(x), ::y0(x), ::y1(x)};
    for (int column = J0; column <= Y1; ++column) {
      EXPECT_NEAR(table(i, column).real(), expected[column], 2e-15) << "column " << column << " at " << x;
      EXPECT_EQ(table(i, column).imag(), 0);
    }
    EXPECT_NEAR(table(i, ERFCX).real() / (std::exp(x * x) * std::erfc(x)), 1, 2e-15) << x;
  }
}

HEDDLE_TEST(SpecialFunctions, HandleZeroTheCutOverflowAndNan) {
  const double inf = INFINITY;
  const auto table = tabulate<TypeParam>({0, {-3, 0.0}, {-3, -0.0}, 712, -3000, {8, 48}, NAN});
  const Complex at_zero[] = {0, 1, 0, -inf, -inf, 1, 0, inf, inf, {1, -inf}, {0, -inf}, {1, inf}, {0, inf}, 0, 1, inf};
  for (int column = J0; column < COLUMNS; ++column) {
    EXPECT_EQ(table(0, column), at_zero[column]) << column;
    EXPECT_TRUE(std::isnan(table(6, column).real()) || std::isnan(table(6, column).imag())) << column;
  }
  for (const int column : {Y0, Y1, K0, K1}) {
    EXPECT_NE(table(1, column).imag(), 0);
    EXPECT_EQ(table(1, column), conj(table(2, column))) << column;
  }
  EXPECT_TRUE(std::isfinite(table(3, I0).real()));
  EXPECT_EQ(table(4, I1), -inf);
  EXPECT_EQ(table(4, ERFCX), inf);
  EXPECT_EQ(table(4, EXPINT), -inf);
  EXPECT_TRUE(std::isinf(table(5, ERF).real()) && std::isinf(table(5, ERF).imag()));
}

TEST(SpecialFunctionTypes, FloatAndTheStandardComplexKeepTheirTypes) {
  const std::complex<float> j = E::cyl_bessel_j0(std::complex<float>(2));
  EXPECT_FLOAT_EQ(j.real(), static_cast<float>(::j0(2.0)));
  EXPECT_FLOAT_EQ(E::erfcx(1.F), std::exp(1.F) * std::erfc(1.F));
  static_assert(std::is_same_v<decltype(E::expint1(1.F)), float> && std::is_same_v<decltype(E::erfcx(1)), double>);
}

}  // namespace
