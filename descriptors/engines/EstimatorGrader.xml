<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.estimator.EstimatorGrader</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>EstimatorGrader</name>
    <description>Grades with any scikit-learn classifier, which learns the labels, or regressor, which learns the scores.

The confidence is the estimator's probability if it has one, and otherwise its cross-validated accuracy.
An empty answer is graded as incorrect, and is not used for training.</description>
    <configurationParameters>
      <configurationParameter>
        <name>use</name>
        <description>The features to grade by: their names, patterns such as stts.*, or types such as ComicFeatures.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>estimator</name>
        <description>Any transformers, followed by the classifier or regressor, each written like sklearn.svm.SVC(C=2). They must be in sklearn or cas_pipeline.learning, and are fitted inside each fold.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>use</name>
        <value>
          <array>
            <string>*</string>
          </array>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>estimator</name>
        <value>
          <array>
            <string>sklearn.preprocessing.StandardScaler</string>
            <string>sklearn.linear_model.LogisticRegression(max_iter=1000)</string>
          </array>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.FeatureSet</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TargetGrade</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
